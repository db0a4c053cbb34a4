"""The words of a draft: its instruction, its evidence and its body, all safe to publish."""
