"""The skill side: the mixin and its decorators."""
