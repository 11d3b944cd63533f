"""DICOM files and series folders, through pydicom."""
