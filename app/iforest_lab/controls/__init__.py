"""How the browser talks to a lesson: native controls, and the pointer on a plot."""
