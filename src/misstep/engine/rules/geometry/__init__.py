"""Rules for geometry: shapes, angles, coordinates and trigonometry."""
