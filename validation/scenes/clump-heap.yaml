# The set-up of bulk6_clump_heap.csv, and of clump-heap.lammps. A column of clumps settles between smooth walls, and then
# one of them vanishes.
domain: {min: [-0.01, 0, -0.01], max: [1, 0.04, 0.25], periodic: [y]}
dt: 4e-5
materials:
  grain: {density: 2500, young: 5e6, poisson: 0.3, restitution: 0.5, friction: 0.5}
  smooth: {young: 5e6, poisson: 0.3, restitution: 0.5, friction: 0}
shapes:
  bean: {spheres: [[-0.0027, 0, 0, 0.002], [0.0027, 0, 0, 0.002], [0, 0.0013, 0, 0.0023]]}
walls:
  - {name: floor, material: grain, plane: {point: [0, 0, 0], normal: [0, 0, 1]}}
  - {name: back, material: smooth, plane: {point: [0, 0, 0], normal: [1, 0, 0]}}
  - {name: gate, material: smooth, plane: {point: [0.06, 0, 0], normal: [-1, 0, 0]}, until: 0.6}
particles:
  - {material: grain, shape: bean, count: 1000, fill: {box: {min: [0, 0, 0], max: [0.06, 0.04, 0.22]}}}
