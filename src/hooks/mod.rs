//! What a target supplies, as one small trait per stage.
