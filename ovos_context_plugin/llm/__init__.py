"""Language models and moderation, through OpenAI-compatible servers. Imported on first use."""
