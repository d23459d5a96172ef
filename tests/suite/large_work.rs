//! Work whose size depends on the data stays within the limits.
