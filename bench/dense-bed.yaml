# The built-in `bed` with soft Hertz grains, so that contacts last. Time it after 20,000 steps of warm-up.
domain: {min: [0, 0, -0.002], max: [0.04, 0.02, 0.06], periodic: [x, y]}
gravity: [2.539, 0, -9.476]
dt: 2e-5
materials:
  sand: {density: 2500, young: 1e6, poisson: 0.3, restitution: 0.5, friction: 0.5}
walls:
  - {name: floor, plane: {point: [0, 0, 0], normal: [0, 0, 1]}}
particles:
  - name: grains
    count: 32000
    diameter: {uniform: [0.00097, 0.001]}
    pattern: lattice
    jitter: 0
    velocity: [0.1, 0, -0.1]
    random_velocity: 0.05
    fill: {box: {min: [0, 0, 0], max: [0.04, 0.02, 0.04]}}
