# The set-up of m3_tumbling.csv, which gives the shape and its spin. Nothing acts on it.
domain: {min: [-0.02, -0.02, -0.02], max: [0.02, 0.02, 0.02]}
gravity: [0, 0, 0]
dt: 1e-4
materials:
  grain: {density: 2500, young: 1e4, poisson: 0.3, restitution: 1, friction: 0}
