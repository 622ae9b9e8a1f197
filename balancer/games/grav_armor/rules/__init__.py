"""What is legal and what happens. G1 to G30 are the rulings listed in docs/grav-armor.md."""
