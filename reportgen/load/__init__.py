"""From whatever a pipeline wrote to validated cases."""
