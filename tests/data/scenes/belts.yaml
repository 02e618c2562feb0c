# Tiles of a belt with rolling linear grains. A mesh ridge slides across the seams, and emitted grains straddle them.
domain: {min: [0, 0, -0.002], max: [0.016, 0.008, 0.02], periodic: [x, y]}
replicate: [2, 2, 1]
gravity: [0, 0, -100]
dt: 2e-5
seed: 23
contact: {model: linear}
materials:
  sand: {density: 2500, stiffness: 200, restitution: 0.3, friction: 0.6, rolling_friction: 0.15, rolling_damping: 0.001}
walls:
  - {name: belt, plane: {point: [0, 0, 0], normal: [0, 0, 1]}, motion: {conveyor: {velocity: [0.3, 0.1, 0]}, from: 0.003}}
  - {name: ridge, mesh: {file: ridge.obj, scale: 0.001, translate: [0.013, 0.001, 0]}, motion: {translate: {velocity: [0.15, 0.1, 0]}}}
  - {name: paddle, box: {min: [0.005, 0.002, 0.0025], max: [0.008, 0.003, 0.005]}, motion: {rotate: {point: [0.0065, 0.003, 0], axis: [0, 0, 1], rpm: -900}}}
  - {name: knob, sphere: {center: [0.009, 0.0075, 0.004], radius: 0.0015}, motion: {oscillate: {amplitude: [0, 0.001, 0.0005], frequency: 50}}}
particles:
  - {count: 25, diameter: {sieve: [[0.0014, 0], [0.0017, 0.4], [0.002, 1]]}, velocity: [0.1, 0, -0.3], random_velocity: 0.1, fill: {box: {min: [0, 0, 0.002], max: [0.016, 0.008, 0.008]}}}
emitters:
  - {name: rain, radius: {uniform: [0.0006, 0.0009]}, count_rate: 1400, velocity: [0, 0.1, -0.4], region: {box: {min: [0.011, 0, 0.006], max: [0.016, 0.008, 0.009]}}}
sinks:
  - {name: slot, until: 0.017, region: {box: {min: [-0.001, -0.001, 0], max: [0.003, 0.001, 0.003]}}}
probes:
  - {name: seam, stress: true, region: {cylinder: {from: [0, 0, 0], to: [0, 0.008, 0], radius: 0.004}}}
