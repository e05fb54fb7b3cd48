//! Scores for inferred graphs and for detectors of malicious agents.
