# The set-up of m4_cantilever.csv, which gives the row of spheres, their density and their bonds.
domain: {min: [-0.1, -0.1, -0.1], max: [0.1, 0.1, 0.1]}
gravity: [0, 0, 0]
materials:
  grain: {young: 1e5, poisson: 0.3, restitution: 1, friction: 0}
probes:
  - {name: end, group: tip}
