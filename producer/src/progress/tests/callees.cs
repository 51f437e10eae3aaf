// What callees do to a cursor: on the way to a throw, in their loops, and far down.
using System;
using System.Collections.Generic;
using System.IO;

class Callees
{
    int at;
    string text;
    Cursor cursor;
    int[] cells;

    void Throwing()
    {
        while (at < text.Length) { at++; RewindAndThrow(); } Use(); // by text.Length - at
    }

    void Caught()
    {
        while (at < text.Length) { at++; try { RewindAndThrow(); } catch { } } Use(); // unproved
    }

    void CaughtFarDown()
    {
        while (at < text.Length) { at++; Swallow(); } Use(); // unproved
    }

    void Looping()
    {
        while (at < text.Length) { at++; SkipSpaces(); } Use(); // by text.Length - at
    }

    void OnlyLooping()
    {
        while (at < text.Length) SkipSpaces(); // unproved
    }

    void LoopingBack()
    {
        while (at < text.Length) { at++; Retreat(); } Use(); // unproved
    }

    void Replaced()
    {
        while (at < text.Length) { at++; Refill(); } Use(); // unproved
    }

    void ByAddress()
    {
        while (at < text.Length) { at++; Clear(ref at); } Use(); // unproved
    }

    void ByAddressInTwin(Callees twin)
    {
        while (at < 9) { at++; Clear(ref twin.at); } Use(); // unproved
    }

    void ByAddressOfElement(int k)
    {
        while (cells[0] < 9) { cells[0]++; Clear(ref cells[k]); } Use(); // unproved
    }

    void ByAddressPassedOn(ref int any)
    {
        while (at < 9) { at++; Clear(ref any); } Use(); // unproved
    }

    void ByCast(object any)
    {
        while (at < 9) { at++; ClearIfOurs(any); } Use(); // unproved
    }

    void ByReturnedAddress()
    {
        while (at < text.Length) { at++; Place() = 0; } Use(); // unproved
    }

    void InStruct()
    {
        while (cursor.At < 9) { cursor.At++; cursor.Reset(); } Use(); // unproved
    }

    void StructReplaced()
    {
        while (cursor.At < 9) { cursor.At++; cursor = default; } Use(); // unproved
    }

    void StructCopied()
    {
        while (cursor.At < 9) { var copy = cursor; copy.At++; } Use(); // unproved
    }

    void InElement(int k)
    {
        while (cells[0] > 0) { cells[0]--; cells[k]++; } Use(); // unproved
    }

    void Dispatched(Step step, Queue<int> queue)
    {
        while (queue.Count > 0) step.Take(queue); // unproved
    }

    void Seeking(Stream stream)
    {
        while (stream.ReadByte() >= 0) Back(stream); // unproved
    }

    void SeekingUnderReader(Stream stream)
    {
        var reader = new BinaryReader(stream);
        while (reader.ReadByte() != 0) stream.Position = 0; // unproved
    }

    void Echoing(Stream stream)
    {
        while (stream.Position < stream.Length) { stream.ReadByte(); stream.SetLength(stream.Length + 1); } Use(); // unproved
    }

    void RewindAndThrow() { if (text[0] == ' ') { at = 0; throw new FormatException(); } }
    void Swallow() { try { RewindAndThrow(); } catch (FormatException) { } }
    void Refill() => text += " ";
    ref int Place() => ref at;
    static void Clear(ref int value) => value = 0;
    static void Back(Stream stream) => stream.Seek(-1, SeekOrigin.Current);
    static void ClearIfOurs(object any) { if (any is Callees ours) ours.at = 0; }
    static void Use() { }

    void SkipSpaces()
    {
        while (at < text.Length && text[at] == ' ') at++; // by text.Length - at
    }

    void Retreat()
    {
        while (at > 0 && text[at - 1] == ' ') at--; // by at
    }

    struct Cursor
    {
        public int At;
        public void Reset() => At = 0;
    }

    class Step
    {
        public virtual void Take(Queue<int> queue) => queue.Dequeue();
    }

    class IdleStep : Step
    {
        public override void Take(Queue<int> queue) { }
    }
}
