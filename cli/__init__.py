"""The `tellerbox` command: arguments, progress and exit codes, and no logic.
0 is done, 1 a failed comparison or episodes in error, and 2 bad input."""
