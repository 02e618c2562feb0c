# A dense bed flows down a 15 degree slope. `particles bench` times it.
# For a GPU, tile it: --set replicate=[8,8,1]
domain: {min: [0, 0, -0.002], max: [0.04, 0.02, 0.06], periodic: [x, y]}
gravity: [2.539, 0, -9.476]
dt: 2e-5
contact: {model: linear}

materials:
  sand: {density: 2500, stiffness: 60, restitution: 0.7, friction: 0.5}

walls:
  - {name: floor, material: sand, plane: {point: [0, 0, 0], normal: [0, 0, 1]}}

particles:
  - name: grains
    material: sand
    count: 32000
    diameter: {uniform: [0.00097, 0.001]}
    pattern: lattice
    jitter: 0
    velocity: [0.1, 0, -0.1]
    random_velocity: 0.05
    fill: {box: {min: [0, 0, 0], max: [0.04, 0.02, 0.04]}}
