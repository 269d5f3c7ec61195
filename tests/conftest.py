import os

from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

os.environ["MPLBACKEND"] = "Agg"
# Hypothesis draws on the constants of whichever modules are loaded, so examples would depend on test order.
providers.is_local_module_file = lambda path: False
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
