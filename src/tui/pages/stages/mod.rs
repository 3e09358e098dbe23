//! The detail pages of the stages, comparisons and the grade.
