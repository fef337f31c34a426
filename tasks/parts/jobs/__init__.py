"""The jobs' reference policies, and their planners. They see a world only through a desk."""
