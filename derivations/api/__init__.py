"""The public classes and functions. They combine the frontends, the checker and the renderers."""
