domain: {min: [-1, -1, -1], max: [1, 1, 1], periodic: [x]}
materials:
  sand: {density: 2500, young: 1e7, poisson: 0.3, restitution: 0.5, friction: 0.5}
  steel: {density: 7800, young: 1e8, poisson: 0.3, restitution: 0.8, friction: 0.2}
walls: [{material: steel, plane: {point: [0, 0, -0.9], normal: [0, 0, 1]}}]
particles:
  - {material: sand, radius: 0.01, velocity: [0.1, 0, -0.2], spin: [0, 3, 0], positions: [[0, 0, -0.8901], [0.0199, 0, -0.8901], [0.999, 0.5, 0]]}
  - {material: steel, radius: 0.02, frozen: true, positions: [[-0.9712, 0.5, 0]]}
