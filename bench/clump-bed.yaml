# Clumps of three spheres settle from a lattice, which make_clumps.py writes: 130 x 130 x 18 of them.
domain: {min: [0, 0, -0.01], max: [0.42, 0.42, 0.06]}
dt: 1e-5
materials:
  grain: {density: 2500, young: 1e7, poisson: 0.3, restitution: 0.5, friction: 0.5, tangential_damping: 0.9075}
shapes:
  triangle: {spheres: [[0, 0.000577350269, 0, 0.001], [-0.0005, -0.000288675135, 0, 0.001], [0.0005, -0.000288675135, 0, 0.001]]}
walls:
  - {name: floor, plane: {point: [0, 0, 0], normal: [0, 0, 1]}}
  - {name: west, plane: {point: [0, 0, 0], normal: [1, 0, 0]}}
  - {name: east, plane: {point: [0.42, 0, 0], normal: [-1, 0, 0]}}
  - {name: south, plane: {point: [0, 0, 0], normal: [0, 1, 0]}}
  - {name: north, plane: {point: [0, 0.42, 0], normal: [0, -1, 0]}}
particles:
  - {name: clumps, shape: triangle, file: clumps.csv}
probes:
  - {name: bed, region: {box: {min: [0, 0, 0], max: [0.42, 0.42, 0.06]}}}
