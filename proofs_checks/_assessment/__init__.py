"""How far a model is from the best possible on a user's table, whatever the distribution."""
