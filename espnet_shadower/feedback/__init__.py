"""Feedback for learners and teachers: the marked words, the voice, and the pages."""
