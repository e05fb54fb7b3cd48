//! Trajectories, topologies and a simulator for multi-robot formations.
