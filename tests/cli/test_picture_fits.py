"""A shape, drawn beside its mesh."""

from support import ProgramTest, sets


class Shapes(ProgramTest):
    def test_the_mesh_and_the_spheres_stand_side_by_side(self):
        picture = self.exported_picture(
            "--shape", "a", *sets("shapes={a: {mesh: {file: 'builtin:rock1.obj'}, count: 6}}", "particles=[]"),
            size=(600, 340))
        columns = sorted({x for x, _ in picture.crop(0, 100, 530, 240).drawn()})  # clear of the legend
        (gap,) = [a for a, b in zip(columns, columns[1:]) if b > a + 1]
        self.assert_near(gap - columns[0], columns[-1] - gap, 0.3)
