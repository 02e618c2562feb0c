# Three heaps in a domain two kilometres wide. They are powers of two apart, so the low words of their
# positions interleave.
domain: {min: [-1000, -1000, -1000], max: [1000, 1000, 1000]}
gravity: [0, 0, -60]
dt: 2e-5
seed: 14
materials:
  sand: {density: 2500, young: 4e6, poisson: 0.3, restitution: 0.3, friction: 0.5}
walls:
  - {name: floor, plane: {point: [0, 0, -512], normal: [0, 0, 1]}}
particles:
  - {count: 70, radius: 0.001, random_velocity: 0.1, fill: {cylinder: {from: [0, 0, -512], to: [0, 0, -511.984], radius: 0.005}}}
  - {count: 70, radius: 0.0009, random_velocity: 0.1, fill: {cylinder: {from: [512, -256, -512], to: [512, -256, -511.984], radius: 0.005}}}
  - {count: 70, radius: 0.001, random_velocity: 0.3, fill: {sphere: {center: [-512, 512, 512], radius: 0.007}}}
