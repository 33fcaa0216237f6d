"""Generated learners and the simulated shadower. Inference never imports this."""
