"""Predict, explain and prevent the copies that bufferization would make."""
