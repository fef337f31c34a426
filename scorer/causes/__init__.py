"""Why an episode failed: one cause and the first step that went wrong, from its record alone.
`diagnosis` has the order of the rules."""
