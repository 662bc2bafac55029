"""Show one fact in Coq: by standard forms, and by combinations of what is known."""
