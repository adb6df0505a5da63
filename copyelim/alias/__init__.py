"""The graph of buffers, views and accesses. It answers questions and changes nothing."""
