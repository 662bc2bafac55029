import os

from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# Commands wrap their text to this width, which would otherwise be that of whoever runs the tests.
os.environ["COLUMNS"] = "160"
