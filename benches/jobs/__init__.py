"""The jobs of benches/run. `measure`, `options` and `suites` hold what they have in common."""
