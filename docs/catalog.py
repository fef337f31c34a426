"""Prints catalog.md from the registry: `python docs/catalog.py > docs/catalog.md`."""

from itertools import groupby

from tellerbox.tasks.registry import select

print("# Catalog of templates\n")
print("Steps is the step budget. [Tasks](tasks.md) says how a template is written and proved.")
print("A † marks one that is [held out of training](training.md#held-out-templates).")
for app, listed in groupby(select(), lambda template: template.app):
    templates = list(listed)
    print(f"\n## {app} ({len(templates)})\n")
    print("| Template | Difficulty | Steps | Work |\n|---|---|---|---|")
    for one in templates:
        name = f"`{one.id}`{' †' * one.held_out}"
        print(f"| {name} | {one.difficulty} | {one.max_steps} | {one.summary.rstrip('.')} |")
print("\nThe [jobs](jobs.md) are listed apart.")
