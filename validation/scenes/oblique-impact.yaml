# Kharaz, Gorham and Salman's alumina sphere on thick glass, with the restitution and friction that they measured.
# The validation puts a row of such spheres in place of this one, each at its own angle.
domain: {min: [-0.01, -0.01, -0.01], max: [0.01, 2, 0.01]}
gravity: [0, 0, 0]
dt: 1e-8
materials:
  alumina: {density: 4000, young: 380e9, poisson: 0.23, restitution: 0.98, friction: 0.092}
  glass: {young: 70e9, poisson: 0.25, restitution: 0.98, friction: 0.092}
walls:
  - {material: glass, plane: {point: [0, 0, 0], normal: [0, 0, 1]}}
particles:
  - {material: alumina, radius: 0.0025, positions: [[0, 0, 0.0025]], velocity: [1.95, 0, -3.3775]}
