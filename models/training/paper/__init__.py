"""The method of "Enhancing Identifier Naming Through Multi-Mask Fine-tuning of Language Models of Code"."""
