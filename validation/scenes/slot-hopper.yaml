# The hopper of DEM-Engine's paper, with its authors' calibrated values. The beads settle on the gate, which then vanishes.
domain: {min: [-0.16, -0.06, -0.06], max: [0.16, 0.06, 0.9]}
materials:
  bead: {density: 1592, young: 1e7, poisson: 0.35, restitution: 0.85, friction: 0.4, rolling_friction: 0.08, tangential_damping: 0.9}
  wall: {young: 1e10, poisson: 0.3, restitution: 0.7, friction: 0.3, tangential_damping: 0.9}
pairs:
  - {between: [bead, wall], restitution: 0.7, friction: 0.3, rolling_friction: 0.05}
walls:
  - {name: left, material: wall, plane: {point: [-0.1, 0, 0], normal: [1, 0, 0]}}
  - {name: right, material: wall, plane: {point: [0.1, 0, 0], normal: [-1, 0, 0]}}
  - {name: front, material: wall, plane: {point: [0, -0.02, 0], normal: [0, 1, 0]}}
  - {name: back, material: wall, plane: {point: [0, 0.02, 0], normal: [0, -1, 0]}}
  - {name: left_floor, material: wall, box: {min: [-0.15, -0.05, -0.02], max: [-0.02, 0.05, 0]}}
  - {name: right_floor, material: wall, box: {min: [0.02, -0.05, -0.02], max: [0.15, 0.05, 0]}}
  - {name: gate, material: wall, plane: {point: [0, 0, 0], normal: [0, 0, 1]}, until: 0.7}
sinks:
  - {name: outlet, region: {box: {min: [-0.16, -0.06, -0.06], max: [0.16, 0.06, -0.025]}}}
particles:
  - {material: bead, count: 14000, radius: 0.003, fill: {box: {min: [-0.1, -0.02, 0], max: [0.1, 0.02, 0.8]}}}
