//! comforts
