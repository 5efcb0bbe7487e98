//! hotwit for C.
