class Worker
{
    void Drain(Queue<Job> queue)
    {
        while (queue.Count > 0)
        {
            var job = queue.Peek();
            if (!CanExecute(job))
                continue;
            queue.Dequeue();
        }
    }
}
