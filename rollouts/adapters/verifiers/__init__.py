"""The verifiers environment. It installs as `tellerbox_verifiers` too, since an id has no dots."""

from tellerbox.rollouts.adapters.verifiers.environment import (
    TellerboxEnv,
    TellerboxHarness,
    TellerboxTaskset,
)

__all__ = ["TellerboxEnv", "TellerboxHarness", "TellerboxTaskset"]
