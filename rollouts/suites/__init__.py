"""Suites: frozen, named lists of episodes, and the results files that their runs end in.
`frozen/` holds each built-in suite's definition, beside the lock that `tellerbox freeze` wrote."""
