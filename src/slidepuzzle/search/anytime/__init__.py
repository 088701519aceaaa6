"""Short solutions for any board: construction, beams and shortening."""
