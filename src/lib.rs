//! Who follows whom in a group of robots or vehicles, from observed positions alone.
