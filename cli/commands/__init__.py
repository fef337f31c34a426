"""The subcommands of `tellerbox`. `main.py` names and describes each."""
