"""What is known of things apart from any one look: names, likeness, states and usual places."""
