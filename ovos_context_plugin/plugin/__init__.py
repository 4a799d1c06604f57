"""The pipeline plugin that ovos-core loads, and the turns that it follows."""
