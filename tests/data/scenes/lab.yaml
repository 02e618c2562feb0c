# An empty, weightless room. Tests put their grains and walls in it with overrides.
domain: {min: [-0.1, -0.1, -0.1], max: [0.1, 0.1, 0.1]}
gravity: [0, 0, 0]
dt: 1e-7
materials:
  grain: {density: 2500, young: 1e8, poisson: 0.3, restitution: 1, friction: 0.5}
