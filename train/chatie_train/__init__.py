"""Tunes a LoRA adapter for "chatie-local train run", which tokenizes the conversations and runs these modules."""
