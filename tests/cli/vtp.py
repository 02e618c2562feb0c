"""Reading .vtp files as ParaView does. It is apart from support.py because it needs VTK."""

from vtkmodules.vtkCommonCore import vtkOutputWindow, vtkStringOutputWindow
from vtkmodules.vtkIOXML import vtkXMLPolyDataReader

from support import ProgramTest


class VtpTest(ProgramTest):
    def read_vtp(self, name, kind=vtkXMLPolyDataReader):
        complaints = vtkStringOutputWindow()
        vtkOutputWindow.SetInstance(complaints)
        reader = kind()
        reader.SetFileName(str(self.folder / name))
        reader.Update()
        self.assertEqual(complaints.GetOutput(), "")
        self.assertEqual(reader.GetErrorCode(), 0)
        return reader.GetOutput()
